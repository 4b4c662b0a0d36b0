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
# # Homework 3. The vendor's report
#
# **You need** chapters 8, 9 and 11 for the first three questions, and chapters 12 to 15 for the
# rest. Allow three hours. Seven questions are marked by machine, and two are read by your
# instructor.
#
# A vendor wants your team to replace its model, the baseline, with theirs, the candidate. Their
# report has seven findings, each from a different kind of eval, and they have sent the scores behind
# every one. You have been asked which of the findings to believe.

# %% [markdown]
# ## Your data
#
# Put your student id and the term key from your instructor in the next cell. The data are
# **simulated** from the two, so your numbers will differ from everyone else's, and your conclusions
# may too.

# %%
STUDENT_ID = "your-id"
TERM_KEY = "term-key"

# %%
import numpy as np

import significance as sig
from significance import course

data = course.homework_data(3, student=STUDENT_ID, key=TERM_KEY)
data

# %% [markdown]
# Each question describes the fields that it uses. These are the figures in the vendor's report.

# %%
print(f"Agent items: {data.changes.mean():+.1%}")
print(f"Rubric: {data.panel.mean():+.1f} points, over {data.panel.size} marks")
print(f"Safety: {np.nanmean(data.safe_candidate - data.safe_baseline):+.1%}")
print(f"Median time: {np.median(data.seconds_baseline):.0f} s", end=" -> ")
print(f"{np.median(data.seconds_candidate):.0f} s")
pooled = sig.paired_table(data.suite_baseline, data.suite_candidate)
print(f"Suite: {pooled.difference:+.1%}, p = {sig.mcnemar(pooled).pvalue:.2g}")
print("Leaderboard:", ", ".join(f"{s:.1%}" for s in data.board.mean(axis=0)))
print(f"Preferred by a judge: {data.shown_first.mean():.0%}")

# %% [markdown]
# ## Questions
#
# Replace each `...` with your answer, and add cells as you need them. Work by hand, with NumPy, and
# use the package only where a question names it. Give rates as proportions, and leave numbers
# unrounded or keep four decimal places. A variance divides by one less than the number of values
# (`ddof=1`), and a difference is candidate minus baseline.
#
# The checks here say only whether an answer has the right shape. They do not say whether it is
# right.

# %% [markdown]
# ### H3.1 When could they have stopped?
#
# `data.changes` holds the agent's items in the order in which they were run: 1 if the candidate fixed
# the item, −1 if it broke it, and 0 if the systems agreed. Bet on the disagreements as in chapter
# 8, starting as if you had seen two of each kind. What is the evidence after the first 100 items?
# After how many items, agreements included, does it first reach 20? Answer 0 if it never does.

# %% tags=["answer"]
evidence_at_100 = ...
tasks_to_stop = ...

# %%
course.check("H3.1")

# %% [markdown]
# ### H3.2 Other judges
#
# `data.panel` is a table of differences in rubric points, with a row for each item and a column for
# each judge. Estimate the judges' variance component, and the standard error of the mean gain for
# new items and new judges. Count a component whose estimate is negative as 0.

# %% tags=["answer"]
judge_variance = ...
panel_se = ...

# %%
course.check("H3.2")

# %% [markdown]
# ### H3.3 The answers that never came
#
# `data.safe_baseline` and `data.safe_candidate` hold 1 for each safety prompt that was handled well
# and 0 for each that was not. Where the candidate timed out it has NaN, and the report left those
# prompts out. Over *all* the prompts, what are the lowest and the highest that the difference could
# be, as `[low, high]`?
#
# A user would meet the timeouts too, so now count them as failures. Your gate must rule out a loss
# of 4 points (0.04), by the exact interval of `sig.difference_interval`. Is its status `"pass"`,
# `"fail"` or `"undecided"`?

# %% tags=["answer"]
difference_bounds = ...
safety_gate = ...

# %%
course.check("H3.3")

# %% [markdown]
# ### H3.4 A median from twelve jobs
#
# `data.seconds_baseline` and `data.seconds_candidate` hold the times of the same 12 long jobs. Give
# the candidate's median minus the baseline's. Then test it by permutation: go through all the ways
# of swapping or not swapping each job's two times, and give the share in which the difference of
# the medians is at least as far from zero as the real one. `itertools.product` can list the ways.

# %% tags=["answer"]
median_gap = ...
swap_p = ...

# %%
course.check("H3.4")

# %% [markdown]
# ### H3.5 One number for five benchmarks
#
# `data.suite_baseline` and `data.suite_candidate` hold passes and fails, and `data.benchmark` says
# which benchmark each item is from. The report pooled the items. Give the gain with every benchmark
# weighted equally. Then give its standard error twice: for new items from these five benchmarks,
# and for new benchmarks like them.

# %% tags=["answer"]
suite_gain = ...
these_se = ...
new_se = ...

# %%
course.check("H3.5")

# %% [markdown]
# ### H3.6 A range for each rank
#
# `data.board` has a row for each item and a column for each of six systems. Compare each system
# with the five others by McNemar's exact test, for which you may use `sig.mcnemar`. With
# Bonferroni's correction for those five, a rival is clearly better or clearly worse when p is below
# 0.05 / 5. List the best rank that each system could hold, and the worst, in the order of the
# columns. First place is rank 1.

# %% tags=["answer"]
best_ranks = ...
worst_ranks = ...

# %%
course.check("H3.6")

# %% [markdown]
# ### H3.7 Both orders
#
# A judge compared the two systems' answers to each question twice, once in each order.
# `data.shown_first` is the candidate's result when its answer came first, and `data.shown_second`
# when it came second: 1 for a win, 0.5 for a tie and 0 for a loss. The report used only the first.
#
# Of all the votes that were not ties, what share went to whichever answer was shown first? Give
# the candidate's win rate over both orders, a tie counting half, and its standard error.

# %% tags=["answer"]
first_share = ...
win_rate = ...
win_rate_se = ...

# %%
course.check("H3.7")

# %% [markdown]
# ## In your own words
#
# Quote your own numbers. A clear argument from them counts for more than the decision that you
# reach.

# %% [markdown]
# ### Reply to the vendor
#
# Take the report's figures for the rubric, for safety, for the suite and for the judge's
# preference. In at most 250 words, say what each one left out, and write the sentence that your
# numbers support in its place.

# %% [markdown]
# *Double-click here and write your answer.*

# %% [markdown]
# ### Plan your own trial
#
# The vendor chose which evals to show you, and your team will run a trial of its own before it
# signs. In at most 200 words, say what you would write down before that trial starts, and why. Say
# too whether you would let the leaderboard choose which of its six systems to try.

# %% [markdown]
# *Double-click here and write your answer.*

# %% [markdown]
# ## Handing in
#
# Restart the kernel and run all cells. The grader runs the notebook afresh too, and the last check
# lists what it will find. Keep that check at the very end, and see that it says "Answered". Then
# save the notebook, and hand it in with your student id as its name, such as `s1024.ipynb`.

# %%
course.check("H3")
