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
# # Homework 2. The contract assistant
#
# **You need** chapters 6, 7 and 10. Allow two hours. Six questions are marked by machine, and two
# are read by your instructor.
#
# Your team's assistant does two jobs for a legal department: it answers questions about contracts,
# and it summarises letters. A fine-tuned candidate is meant to be better at both, and a draft of
# the announcement already says so. You have been asked to check it before it goes out.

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

data = course.homework_data(2, student=STUDENT_ID, key=TERM_KEY)
data

# %% [markdown]
# **The questions.** Each is about one contract, and each system tried it four times. An answer
# passes if it matches a known value, so these scores can be trusted. In use, the assistant will
# meet contracts that are not in the set.
#
# | Field | One row per question |
# |---|---|
# | `data.baseline`, `data.candidate` | Four rollouts, 1 for a pass and 0 for a fail |
# | `data.contract` | The number of the contract that it asks about |
#
# **The summaries.** Both systems summarised the same unrelated letters, once each, and a model
# judged every summary. The candidate was tuned against that judge. For a random sample of the
# letters, an audit established whether each system's summary was really right.
#
# | Field | One entry per letter |
# |---|---|
# | `data.judged_baseline`, `data.judged_candidate` | The judge's mark, 1 or 0 |
# | `data.true_baseline`, `data.true_candidate` | The audit's label, 1 or 0, or NaN if not audited |
#
# The announcement rests on these two tests.

# %%
pooled = sig.paired_table(data.baseline.ravel(), data.candidate.ravel())
judged = sig.paired_table(data.judged_baseline, data.judged_candidate)
print("Questions:", sig.mcnemar(pooled))
print("Summaries:", sig.mcnemar(judged))
print("Letters audited:", np.isfinite(data.true_baseline).sum())

# %% [markdown]
# ## Questions
#
# Replace each `...` with your answer, and add cells as you need them. Use the package unless a
# question says otherwise. Give rates as proportions, and leave numbers unrounded or keep four
# decimal places. Tests are two-sided at the 0.05 level, intervals are 95%, and a difference is
# candidate minus baseline.
#
# The checks here say only whether an answer has the right shape. They do not say whether it is
# right.

# %% [markdown]
# ### H2.1 Ask three times
#
# A lawyer who doubts an answer asks again. For the candidate, estimate the chance that at least one
# of three tries at a question passes, and the chance that all three do. Use all four rollouts, and
# estimates that are unbiased.

# %% tags=["answer"]
any_of_three = ...
all_of_three = ...

# %%
course.check("H2.1")

# %% [markdown]
# ### H2.2 Where the noise is
#
# Split the variance of the *difference* between the systems into two parts: that of a single pair
# of rollouts within a question, and that between the questions' long-run differences. Leave the
# contracts aside for now.

# %% tags=["answer"]
within = ...
between = ...

# %%
course.check("H2.2")

# %% [markdown]
# ### H2.3 Spend a budget
#
# Writing a new question costs `item_cost`, and each rollout costs `rollout_cost`. Every question is
# run `k` times by *each of the two* systems. Without the package, write `budget_se`, the standard
# error of the difference when you buy as many whole questions as `budget` allows. Take the
# questions to be independent, and `between` and `within` to be the parts from H2.2, or any others
# like them.


# %% tags=["answer"]
def budget_se(between, within, k, budget, item_cost, rollout_cost):
    return ...


# %%
course.check("H2.3")

# %% [markdown]
# ### H2.4 These contracts, or new ones?
#
# Score each question by the mean of its rollouts. Give the standard error of the difference, as the
# paired t-test computes it, with the questions taken as independent, and then with the contracts as
# clusters. For contracts that the assistant has not met, is the finding `"better"`, `"worse"`, `"no
# difference"` or `"cannot tell"`?

# %% tags=["answer"]
question_se = ...
contract_se = ...
new_contracts = ...

# %%
course.check("H2.4")

# %% [markdown]
# ### H2.5 Audit the judge
#
# From the audited letters, estimate the judge's true positive rate and false positive rate on each
# system's summaries. Give each pair as a list, in that order.

# %% tags=["answer"]
baseline_rates = ...
candidate_rates = ...

# %%
course.check("H2.5")

# %% [markdown]
# ### H2.6 Are the summaries better?
#
# Give the gain in pass rate according to the judge, over all the letters. Then give the interval
# for the true gain, as `[low, high]`, from `sig.corrected_difference` with both audits. Is the
# finding `"better"`, `"worse"`, `"no difference"` or `"cannot tell"`?

# %% tags=["answer"]
judged_gain = ...
true_gain_interval = ...
summaries = ...

# %%
course.check("H2.6")

# %% [markdown]
# ## In your own words
#
# Quote your own numbers. A clear argument from them counts for more than the decision that you
# reach.

# %% [markdown]
# ### Correct the announcement
#
# The draft says: "The new model is significantly better at both answering and summarising." In at
# most 200 words, say what each of its two tests assumed and whether your data bear that out. Then
# write the sentence that you would publish.

# %% [markdown]
# *Double-click here and write your answer.*

# %% [markdown]
# ### What to buy next
#
# There is money for one of four things: twice the rollouts, twice the questions on the same
# contracts, twice the contracts, or twice the audited letters. In at most 200 words, say which
# uncertainty each would reduce and which it would leave alone, and choose one.

# %% [markdown]
# *Double-click here and write your answer.*

# %% [markdown]
# ## Handing in
#
# Restart the kernel and run all cells. The grader runs the notebook afresh too, and the last check
# lists what it will find. Keep that check at the very end, and see that it says "Answered". Then
# save the notebook, and hand it in with your student id as its name, such as `s1024.ipynb`.

# %%
course.check("H2")
