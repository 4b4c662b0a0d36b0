# ---
# jupyter:
#   jupytext:
#     notebook_metadata_filter: significance,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
#   significance:
#     format: 1
# ---

# %% [markdown]
# # 8. Looking early, honestly
#
# **Goals.** By the end you can run a comparison that you may check after every item and stop
# whenever it is settled, give an interval that survives the same treatment, say when this is
# cheaper than fixing the size in advance, and read the same calculation as a Bayesian would.
#
# **You need** Part I. Allow 65 minutes, and 25 minutes more for the exercises.
#
# **The package's code** for this chapter is in [`sequential.py`](../significance/_methods/sequential.py).
#
# Each task in your agent eval takes minutes and costs real money. You planned for five hundred.
# Sixty tasks in, the candidate has fixed 14 and broken 1. Could you have planned things so that you
# need not pay for the rest?
#
# Chapter 5 showed that stopping at the first small p-value multiplies false wins. The wish to stop
# early is reasonable, though. It needs a test that was built for it.

# %%
from functools import cache

import numpy as np

import significance as sig
from significance import course
from significance.course import (
    Chart,
    Explorer,
    Slider,
    band,
    bars,
    dots,
    line,
    rule,
)

rng = np.random.default_rng(8)

# %% [markdown]
# ## A bet on the disagreements
#
# Imagine a bookmaker who believes the null hypothesis. To her every disagreement is a fair coin, so
# she offers even odds: whatever you stake on "fixed" or on "broken" is doubled if you are right and
# lost if you are wrong.
#
# You start with a fortune of 1. Before each disagreement you split all of it between the two sides.
# If you put two thirds on "fixed", a fix multiplies your fortune by 4/3 and a break multiplies it
# by 2/3.


# %%
def fortune(outcomes, share=2 / 3):
    factors = np.where(outcomes == 1, 2 * share, 2 * (1 - share))
    return np.cumprod(factors, axis=-1)  # the running product


fortune(np.array([1, 1, -1, 1, 1])).round(2)  # 1 is fixed, -1 is broken

# %% [markdown]
# If the bookmaker is right, the game is fair: half the time you are multiplied by 4/3 and half the
# time by 2/3, and those average 1. No way of splitting your money, and no rule for when to leave,
# can raise your *average* fortune above 1.
#
# That gives us a test. Suppose that a great many players each start with 1 and leave as soon as
# they reach 20. Together they still hold, on average, 1 each. So at most one in twenty can have
# left with 20, since there is not enough money for more. **Between equal systems, the chance that
# your fortune ever reaches 20 is at most 5%**, however long you play and however often you look.
# This is *Ville's inequality*, and for another $\alpha$ the target is $1/\alpha$.

# %%
fair = fortune(rng.choice([1, -1], size=(10_000, 300)))
bent = fortune(rng.choice([1, -1], p=[2 / 3, 1 / 3], size=(10_000, 300)))
for name, paths in ("equal systems", fair), ("two fixes for each break", bent):
    print(f"{name}: {np.mean(paths.max(axis=1) >= 20):.1%} ever reach 20")


# %% jupyter={"source_hidden": true} tags=["hide-input"]
def until_20(path, label="", colour="grey"):
    reached = np.flatnonzero(path[:120] >= 20)
    end = reached[0] + 1 if len(reached) else 120
    return line(range(1, end + 1), path[:end], label, colour)


Chart(
    until_20(fair[0], "equal systems"),
    *(until_20(path) for path in fair[1:5]),
    until_20(bent[0], "a better candidate", "blue"),
    *(until_20(path, colour="blue") for path in bent[1:5]),
    rule("stop at 20", y=20),
    x="Disagreements so far (simulated)",
    y="Fortune",
    log="y",
    alt="Ten fortunes over time. Those betting on a better candidate climb "
    "to the line at 20 and stop; the others drift down.",
)

# %% [markdown]
# Each line is one player, and each step up the axis multiplies the fortune by ten. Against a fair
# coin most players slowly go broke, since one fix and one break together multiply a fortune by 4/3
# × 2/3, which is less than 1. A lucky few keep the average up. Against a bent one you get rich, and
# getting rich is the evidence. From here on we call the fortune the **evidence**; statisticians
# call it an e-value. A test that keeps its promise whenever you stop is **anytime-valid**, or
# *sequential*.

# %% [markdown]
# ## Learn the bet as you go
#
# Two thirds on "fixed" was a good bet only because we knew the truth. It would never detect a
# candidate that is worse. A better player bets according to what has happened so far: if three
# quarters of the disagreements have been fixes, put about three quarters on "fixed".
#
# Taken literally, that would stake everything after the first result and lose it all at the first
# surprise. So start as if you had already seen two of each.
#
# $$\text{share on fixed} = \frac{\text{fixed so far} + 2}{\text{disagreements so far} + 2 + 2}$$
#
# The share may depend on anything in the past, and the game stays fair. It must never depend on the
# item being bet on.


# %%
def evidence(changes):
    seen, wealth, path = {1: 2, -1: 2}, 1.0, []
    for change in changes:
        if change != 0:
            wealth *= 2 * seen[change] / (seen[1] + seen[-1])
            seen[change] += 1
        path.append(wealth)
    return np.array(path)


# %% [markdown]
# Items on which the systems agree leave the evidence alone. Try it on the run from the start of the
# chapter, with its one break in the middle.

# %%
opening = evidence([1] * 7 + [-1] + [1] * 7)
streak = evidence([1] * 20)
print(f"14 fixed, 1 broken: evidence {opening[-1]:.1f}")
# argmax finds the position of the first True, counting from 0.
print("First over 20 at disagreement", np.argmax(opening >= 20) + 1)
print("With nothing but fixes, at", np.argmax(streak >= 20) + 1)

# %% [markdown]
# Had you chosen this test before the run, you would have stopped at disagreement 13. A perfect
# streak needs 9, where a single exact test needed six, which is a first glimpse of the price.
#
# Now a full simulated run, of a change that truly fixes 10% and breaks 5%, by hand and by the
# package.


# %%
def simulate(fix_rate, break_rate, size):
    chances = [fix_rate, break_rate, 1 - fix_rate - break_rate]
    return rng.choice([1, -1, 0], p=chances, size=size)


def test(changes):
    return sig.sequential_test(changes == -1, changes == 1)


changes = simulate(0.10, 0.05, size=3000)
result = test(changes)
print("By hand: stopped after", np.argmax(evidence(changes) >= 20) + 1)
print(result)

# %% [markdown]
# Between equal systems, the chance of ever reaching some level of evidence is at most one over that
# level. So the p-value here is one over the highest evidence reached, and it drops below 0.05 at
# the moment of stopping.
#
# To check the promise we need many runs, and the loop is slow. Multiplying out its factors shows
# that the evidence depends only on the two counts, not on their order, and the folded cell uses
# that to define `stops`, which finds the stopping point of many runs at once.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
from scipy.special import betaln


def stops(changes):
    fixed = (changes == 1).cumsum(axis=1)
    broken = (changes == -1).cumsum(axis=1)
    counts = np.arange(max(fixed.max(), broken.max()) + 1)
    f, b = np.meshgrid(counts, counts, indexing="ij")
    log_evidence = betaln(f + 2, b + 2) - betaln(2, 2) + (f + b) * np.log(2)
    reached = (log_evidence >= np.log(20))[fixed, broken]
    return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1, np.inf)


# %%
print("The same run:", stops(np.array([changes])))
equal = simulate(0.075, 0.075, size=(3000, 2000))
peeking = sig.false_win_rate(2000, disagreement_rate=0.15, every=1)
print("False wins, with a look after each of 2,000 items:")
print(f"    the bet {np.mean(stops(equal) <= 2000):.1%}")
print(f"    the exact test {peeking:.0%}")

# %% [markdown]
# Two thousand looks, and false wins stay under 5%, counting both directions.

# %% [markdown]
# ## An interval that stays valid
#
# The test asks one bookmaker, who believes that the difference is zero. Now imagine a bookmaker for
# every possible difference, each offering odds that are fair if *her* value is the truth. One who
# believes in a gain of 5 points charges 0.05 for a ticket that pays +1 if the next item is fixed,
# −1 if it is broken and nothing otherwise, and will buy or sell at that price. If the real gain is
# larger or smaller, you can get rich off her.
#
# Try it on the opening run, whose 60 tasks held 14 fixes, 1 break and 45 agreements. Before each
# task, buy half a ticket for each unit of your fortune. A fix then multiplies it by 1 + ½ × (1 −
# 0.05) = 1.475, a break by 0.475, and an agreement, on which you lose the ticket's price, by 0.975.

# %%
sixty = np.repeat([1, -1, 0], [14, 1, 45])  # what the ticket paid each time
print(f"{len(sixty)} tasks, target {1 / 0.05:.0f}")
print("belief   fix  break  agreement  fortune")
for belief in 0, 0.05, 0.10, 0.20:
    fix, brk, same = 1 + 0.5 * (np.array([1, -1, 0]) - belief)
    wealth = np.prod(1 + 0.5 * (sixty - belief))
    print(f"{belief:5.2f} {fix:6.3f} {brk:6.3f} {same:10.3f} {wealth:8.1f}")

# %% [markdown]
# After 60 tasks you have 35.1 from the bookmaker who believes in 5 points. That is past 20, so
# strike her value out. From the one who believes in 10 points you have only 8.1, so hers stays.
# Play against all of them at once, selling tickets to those who believe in too much, and strike out
# each value against which your fortune has reached 20. What remains is the interval. In place of
# our fixed half, the package learns from the items so far how much to stake, and whether to buy or
# sell.
#
# The true value's bookmaker runs a fair game, so the chance that you *ever* strike her out is at
# most 5%. The intervals at all the looks are therefore right together, 95% of the time. Such a
# running interval is a **confidence sequence**.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
looks = np.unique(np.geomspace(30, 3000, 45).astype(int))
draws = rng.random((6, 3000))


def frame(gain, run):
    fix_rate = (15 + gain) / 200
    changes = np.select(
        [draws[run - 1] < fix_rate, draws[run - 1] < 0.15], [1, -1]
    )
    end = test(changes)
    shown = [*looks[looks < end.items], end.items]
    running = [test(changes[:n]).difference for n in shown]
    state = "It stopped" if end.stopped_at else "It has not stopped"
    low = f"{100 * end.difference.low:+.1f}"
    if low == "+0.0":
        low = "just above zero"
    return Chart(
        band(
            shown,
            [each.low for each in running],
            [each.high for each in running],
            "interval",
            "blue",
        ),
        line(shown, [each.estimate for each in running], "estimate", "blue"),
        dots([end.items], [end.difference.estimate], "last look", "orange"),
        rule("no difference", y=0),
        rule("truth", y=gain / 100),
        x="Items so far (simulated)",
        y="Difference, in points",
        points="y",
        log="x",
        xlim=(25, 3300),
        ylim=(-0.4, 0.5),
        alt=f"The true gain is {gain} points. {state} after {end.items:,} "
        f"items, with an interval from {low} to "
        f"{100 * end.difference.high:+.1f} points.",
    )


Explorer(
    frame,
    gain=Slider(
        "True gain, in points (15% of items disagree)",
        [0, 2, 5, 8, 12],
        start=5,
    ),
    run=Slider("Simulated run", range(1, 7), start=1),
)

# %% [markdown]
# **Try it.** The run ends when the band leaves zero behind. Step through the runs at one gain, and
# see how widely the stopping point varies. Raise the gain and they all stop early. Set it to zero,
# and the band narrows around zero without ever naming a winner. Notice too that the runs that stop
# soonest tend to give the highest estimates.

# %% [markdown]
# ## The price and the gain
#
# Suppose that 5 points is the smallest gain that matters to you, with 15% of items disagreeing.
# Chapter 3 gives a *fixed design*: one size, which you pay for whatever the truth turns out to be.
# What the sequential test costs depends on the truth. Its *median* stop is the point by which half
# the runs have stopped.

# %%
fixed_size = sig.items_needed(fix_rate=0.10, break_rate=0.05)


@cache
def stopping_points(gain):
    fix_rate, break_rate = (0.15 + gain) / 2, (0.15 - gain) / 2
    return stops(simulate(fix_rate, break_rate, size=(1000, 5000)))


print(f"true gain   median stop   80% stopped by   stopped by {fixed_size}")
for gain in 0.03, 0.05, 0.08, 0.12:
    ended = stopping_points(gain)
    half, most = np.quantile(ended, [0.5, 0.8], method="higher")
    in_time = np.mean(ended <= fixed_size)
    print(f"{gain:9.0%} {half:13,.0f} {most:16,.0f} {in_time:16.0%}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
along = np.arange(0, 1501, 10)
Chart(
    *(
        line(
            along,
            (stopping_points(gain) <= along[:, None]).mean(axis=1),
            f"{100 * gain:.0f} points",
            dashed=gain == 0.08,
        )
        for gain in (0.12, 0.08, 0.05, 0.03)
    ),
    rule("fixed size", x=fixed_size),
    x="Items so far (simulated; a curve for each true gain)",
    y="Runs that have stopped",
    percent="y",
    alt="Four rising curves. For the largest gain nearly all runs stop long "
    "before the fixed size; for the smallest most go on past it.",
)

# %% [markdown]
# Read the row for 5 points first. The typical run stops a little before the fixed design would. But
# by 498 items the fixed design succeeds 80% of the time and the sequential test only 56%, and it
# needs 796 items to match that 80%. **That is the price.**
#
# Now the last row. When the change is far better than the least that you cared about, the typical
# run needs about a sixth of the fixed size. A disaster is caught just as quickly.
# **That is the gain.**
#
# The price also shows in the interval. Here are both kinds on the same counts, for runs that have
# not found a winner.

# %%
widths = {}
for n in 200, 1000, 5000:
    # 3 fixed and 3 broken in every 40.
    even = np.tile([1, -1] * 3 + [0] * 34, n // 40)
    once = sig.difference_interval(sig.paired_table(even == -1, even == 1))
    anytime = test(even).difference
    widths[f"{n:,}"] = once.width / 2, anytime.width / 2
    print(f"{n:5,} items: {anytime.width / once.width:.1f} times as wide")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
Chart(
    bars(
        widths,
        [once for once, _ in widths.values()],
        "one planned look",
        "blue",
    ),
    bars(
        widths,
        [anytime for _, anytime in widths.values()],
        "valid at every look",
        "orange",
    ),
    x="Items",
    y="Half-width, in points",
    points="y",
    alt="At each of three sizes the interval that is valid at every look is "
    "wider than the one for a single look.",
)

# %% [markdown]
# So choose a sequential design when items are expensive and you have little idea how large the
# effect is, or when you want to abandon a bad candidate quickly. Choose a fixed one when the whole
# set is cheap to run, or when you need the narrowest interval. Make the choice before you see any
# results.

# %% [markdown]
# ## The Bayesian reading
#
# People often want the one thing that a p-value does not give: the chance that the candidate is
# better. You can have it, if you will say what you believed beforehand.
#
# Let $s$ be the share of all disagreements that are fixes, so that the candidate is better when $s$
# is above one half. A **prior** gives each possible $s$ a weight before any results. Our player's
# "as if you had seen two of each" is one: it weights each $s$ by $s\,(1-s)$, a gentle hump known as
# Beta(2, 2). To learn from the results, multiply each weight by the chance that this $s$ gives to
# what you saw, and rescale the weights to add up to 1. That is Bayes' rule, and the new weights are
# the **posterior**.

# %%
s = np.arange(0.0005, 1, 0.001)  # a fine grid of possible shares
prior = s * (1 - s) / np.sum(s * (1 - s))


def posterior(fixed, broken):
    weights = prior * s**fixed * (1 - s) ** broken
    return weights / weights.sum()


for fixed, broken in (5, 4), (14, 6), (14, 1):
    better = posterior(fixed, broken)[s > 0.5].sum()
    print(f"{fixed} fixed, {broken} broken: better with chance {better:.1%}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
after, ahead = 1000 * posterior(14, 6), s > 0.5
Chart(
    line(s, 1000 * prior, "prior", "grey", dashed=True),
    line(s, after, "posterior after 14 to 6", "blue"),
    band(s[ahead], 0 * s[ahead], after[ahead], "candidate better", "blue"),
    rule("equal systems", x=0.5),
    x="Share of disagreements that are fixes",
    y="Relative weight",
    percent="x",
    alt="A low, wide prior centred on one half, and a taller posterior to "
    "its right. Nearly all of the posterior lies above one half.",
)

# %% [markdown]
# After 14 fixed and 6 broken, the chance that the candidate is better is about 95%. That is a
# number you can weigh against the cost of being wrong. Yet chapter 2 found that this very split is
# not significant. The two answer different questions, and the Bayesian one leans on its prior. Ours
# says that large changes either way are common, and gives *no weight at all* to a change that does
# nothing.
#
# To put "does nothing" on trial, ask how much better the prior as a whole predicted the results
# than a fair coin did. That ratio is the **Bayes factor**, and you have met it already.

# %%
for fixed, broken in (14, 6), (14, 1):
    predicted = np.sum(prior * s**fixed * (1 - s) ** broken)
    factor = predicted / 0.5 ** (fixed + broken)
    bet = evidence([1] * fixed + [-1] * broken)[-1]
    print(
        f"{fixed} to {broken}: Bayes factor {factor:.1f}, evidence {bet:.1f}"
    )

# %% [markdown]
# The evidence *is* the Bayes factor. It multiplies the odds that you started with. If you thought a
# real change as likely as none, then 14 to 6 leaves you at less than two to one, far from sure.
#
# It is tempting to watch the chance that the candidate is better, and stop as soon as you are 95%
# sure. Try that on our equal systems, looking every 10 items. `beta.sf` gives the same chance as
# our grid, for many runs at once.

# %%
from scipy.stats import beta

# The running totals at every tenth item.
fixed = (equal == 1).cumsum(axis=1)[:, 9::10]
broken = (equal == -1).cumsum(axis=1)[:, 9::10]
sure = beta.sf(0.5, fixed + 2, broken + 2) >= 0.95
ever = sure.any(axis=1).mean()
print(f"Ever 95% sure of a gain that is not there: {ever:.0%}")

# %% [markdown]
# More than a quarter of these runs would announce a gain. **"Stop at 95% sure" has no error
# guarantee.** Its promise is an average over the prior: if your changes really were spread as the
# prior says, then at least 95% of those that you stopped for would be gains. It promises nothing
# about a change that does nothing, and many changes do next to nothing. Stopping when the Bayes
# factor reaches $1/\alpha$ is safe whether or not the prior is a good one, because that is the bet.
# So stop on the evidence, and if you quote a posterior chance, quote its prior with it.

# %% [markdown]
# ## On real model output
#
# Our recorded questions are stored passage by passage, and a sequential test needs them in random
# order, so we shuffle them. We use first rollouts. Chapter 7 found that treating these questions as
# independent does little harm.

# %%
order = rng.permutation(600)
names = "small", "base", "base-reprompted"
runs = {name: course.first_rollout(name) for name in names}
for old, new in ("small", "base"), ("base", "base-reprompted"):
    print(f"{old} -> {new}")
    print(sig.sequential_test(runs[old][order], runs[new][order]), end="\n\n")

# %% [markdown]
# The larger model is declared better long before the set runs out. The new prompt uses all 600
# questions without a verdict, and ends with a wider interval than chapter 4 gave it. One shuffle is
# one draw of luck, so here are many.

# %%
changes = runs["base"] - runs["small"]
# 2,000 copies of the run, each in an order of its own.
shuffled = rng.permuted(np.tile(changes, (2000, 1)), axis=1)
ended = stops(shuffled).astype(int)
estimates = [shuffled[i, :stop].mean() for i, stop in enumerate(ended)]
early, typical, late = np.quantile(ended, [0.1, 0.5, 0.9])
print(f"Median stop {typical:.0f}; the middle 80%: {early:.0f} to {late:.0f}")
print(f"Average estimate at the stop: {np.mean(estimates):.0%}")
print(f"Estimate on all the questions: {changes.mean():.0%}")

# %% [markdown]
# A typical order settles the matter with about a tenth of the set. But at the stop the gain looks
# like 24 points on average, where the whole set gives 20.

# %% [markdown]
# ## Where it stops working
#
# **The estimate at the stop runs high.** You saw it just now. A run tends to stop on a lucky
# stretch, which is the winner's curse again. The interval allows for that and the estimate does
# not, so quote the interval. A stop tells you the direction; its interval only just clears zero and
# says little about size.
#
# **The order must be random.** If the easy items run first, or the first hundred all come from one
# repository, an early stop is a verdict on those items. Parallel runners are a quiet trap here:
# short tasks finish first. Count the results in the shuffled order in which you launched them.
#
# **The systems must stay fixed.** If you edit the prompt halfway, the evidence so far is about
# another candidate. Start again from 1, and remember that every restart is another chance for luck.
#
# **It may never stop.** Between equal systems it is not meant to. Set a largest size beforehand,
# and if you reach it, report the interval that you have. Do not switch to McNemar's test at that
# point, since that would be a second look.
#
# **It is for one pass/fail result per independent item.** With rollouts or clusters, use a fixed
# design.

# %% [markdown]
# ## Takeaways
#
# - Bet on the disagreements, and stop when the evidence reaches 20. Between equal systems that
#   happens at most 5% of the time, however often you look.
# - The matching interval is valid at every look, and wider than a fixed design's.
# - You save most when the effect is much larger than the smallest that matters. You pay extra when
#   it is not.
# - The evidence is also a Bayes factor. A posterior chance answers a different question, and
#   depends on its prior. Stopping on it does not limit false wins.
# - Shuffle the items, fix the systems and set a largest size before you start.

# %% [markdown]
# ## Terms
#
# - **Anytime-valid**: keeping its error rate whenever you look and whenever you stop. A test of
#   this kind is called sequential.
# - **Evidence**: in a sequential test, the fortune made by betting against the null hypothesis from
#   a stake of 1. Also called an e-value.
# - **Confidence sequence**: a running interval that holds the truth at all looks together, with the
#   stated confidence.
# - **Prior**: the weight given to each possible truth before any results are seen.
# - **Posterior**: the prior's weights after the results, each multiplied by the chance that its
#   truth gave to them, and rescaled.
# - **Bayes factor**: how many times better one hypothesis predicted the results than another did.

# %% [markdown]
# ## Exercises
#
# Replace each `...` with your answer, run that cell, then run the check beneath it.

# %% [markdown]
# ### 8.1 Three bets
#
# The first three disagreements are fixed, fixed and broken. Using the chapter's rule, which starts as if
# it had seen 2 of each, what is the evidence after them? Give it to three decimal places or more.

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
after_three = ...

# %%
from significance import course

course.check("8.1")


# %% [markdown]
# <details><summary>Hint</summary>
#
# Each result multiplies the evidence by twice the share that was on its side, before that result was known.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# after_three = (2 * 2 / 4) * (2 * 3 / 5) * (2 * 2 / 6)
# ```
#
# The three factors are 1, 1.2 and 0.67, which leaves 0.8. One break has undone two fixes, and more.
#
# </details>

# %% [markdown]
# ### 8.2 Write the stopping rule
#
# Write `stop_after(changes, alpha)`. `changes` is a list with 1 for fixed, -1 for broken and 0 for an
# agreement. Return the number of *items* used when the evidence first reaches `1 / alpha`, or 0 if it never
# does.


# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
def stop_after(changes, alpha):
    return ...


# %%
from significance import course

course.check("8.2")

# %% [markdown]
# <details><summary>Hint</summary>
#
# Adapt `evidence`. The test stops for good at the first crossing, even if the evidence would fall later.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# def stop_after(changes, alpha):
#     seen, wealth = {1: 2, -1: 2}, 1.0
#     for used, change in enumerate(changes, start=1):
#         if change != 0:
#             wealth *= 2 * seen[change] / (seen[1] + seen[-1])
#             seen[change] += 1
#         if wealth >= 1 / alpha:
#             return used
#     return 0
# ```
#
# The same rule stops for a run of breaks as for a run of fixes, so one bet covers both directions.
#
# </details>

# %% [markdown]
# ### 8.3 Stopped at the first good moment
#
# An engineer watched a dashboard that reruns McNemar's test after every item, and stopped at 15 fixed and
# 5 broken: "p = 0.041, done." The evidence was at its highest at that moment. What was it, to two decimal
# places or more? Should the run `"stop"` or `"continue"`?

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
their_evidence = ...
decision = ...

# %%
from significance import course

course.check("8.3")

# %% [markdown]
# <details><summary>Hint</summary>
#
# The evidence depends only on the two counts, so pass them to `evidence` in any order.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# their_evidence = 1
# seen = {1: 2, -1: 2}
# for change in [1] * 15 + [-1] * 5:
#     their_evidence *= 2 * seen[change] / (seen[1] + seen[-1])
#     seen[change] += 1
# decision = "continue"
# ```
#
# The evidence is 3.67, far short of 20. A p-value of 0.041 means what it says only at a single planned
# look. Someone who was watching all along needs much more.
#
# </details>

# %% [markdown]
# ### 8.4 How sure about the new prompt?
#
# Count the questions that `base-reprompted` fixes and breaks against `base`, on first rollouts of the recorded
# runs. With the chapter's prior, what is the chance that the new prompt is better? What is the Bayes factor
# against a fair coin? Give both to two decimal places or more.

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
chance_better = ...
bayes_factor = ...

# %%
from significance import course

course.check("8.4")

# %% [markdown]
# <details><summary>Hint</summary>
#
# Get the two counts from `sig.paired_table`, then use `posterior` and `evidence`.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# old = course.first_rollout("base")
# counts = sig.paired_table(old, course.first_rollout("base-reprompted"))
# grid = np.arange(0.0005, 1, 0.001)
# start = grid * (1 - grid) / np.sum(grid * (1 - grid))
# weights = start * grid**counts.fixed * (1 - grid) ** counts.broken
# chance_better = weights[grid > 0.5].sum() / weights.sum()
# bayes_factor = weights.sum() / 0.5**counts.disagreements
# ```
#
# If the prompt changed anything, it more likely helped, with chance 0.78. But the Bayes factor is 0.28, below
# 1: a fair coin predicted these results better than the prior did. The first number alone would hide that.
#
# </details>

# %% [markdown]
# ## Questions
#
# Pick one answer to each. Every option is then explained.

# %% tags=["remove-input"]
from significance import course

course.quiz(8)
