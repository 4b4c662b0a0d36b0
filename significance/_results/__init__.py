"""Plans and results, beside the code that shows, saves and loads them."""
