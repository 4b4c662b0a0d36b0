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
# # 11. The comparison record
#
# **Goals.** By the end you can write a plan before a run, take real harness logs through to a
# release decision, handle items that errored, and leave a record that someone else can check.
#
# **You need** Part I. Chapters 6, 7 and 10 help. Allow 70 minutes, 25 minutes more for the
# exercises, and three hours for the capstone.
#
# **The package's code** for this chapter is in [`default.py`](../significance/_methods/default.py) and
# [`forecast.py`](../significance/_methods/forecast.py).
#
# Six months from now someone will ask why this model was shipped. "It scored higher" will not
# satisfy them. They will want to know on which items, by how much, how sure you were, and whether
# the bar was set before or after you saw the result.
#
# A **comparison record** answers all of that on one page. Half of it is written before the run and
# half after, in six steps: fix, size, pair, audit, test and estimate, and hold the line. We will go
# through them on logs from lm-evaluation-harness, which ran flan-t5-small and flan-t5-base on our
# filing questions. The decision is whether to move up to the larger model.

# %%
import tempfile
from os import listdir

import numpy as np

import significance as sig
from significance import course
from significance.course import Chart, dots, line, ranges, rule

rng = np.random.default_rng(11)

# %% [markdown]
# ## Before the run: fix and size
#
# **Fix** in advance everything that you could otherwise choose after seeing the results.
#
# - The *systems*, down to model revision, prompt and sampling settings.
# - The **estimand**: in words, the quantity that you are estimating. Ours is the difference in pass
#   rate on these kinds of question about new filings. "New filings" tells us to cluster by passage.
# - The *score*. This harness task has two ways of extracting an answer, called filters. We choose
#   the lenient one now.
# - The *smallest difference that matters*. The larger model is slower, so say 10 points.
# - The *gates*, and the correction for having several.
#
# Gates come in two kinds. One that **must improve** passes when its interval lies above zero. One
# that **must not regress** passes when its interval lies above minus its margin. Ours are a gain
# overall, and no loss as large as 10 points on revenue or on year questions, since users copy those
# figures. (For a cost, a margin can also be a share of the baseline, such as `relative_margin=0.1`
# for a tenth more.)
#
# **Size** each gate. Suppose that past model changes flipped about 30% of items, which with a
# 10-point gain means 20% fixed and 10% broken. For the two slices we ask what it takes to rule out
# the loss if the models are equal there. Chapter 7 found only a small design effect from these
# passages, and we leave it out here.

# %%
gain = {"fix_rate": 0.20, "break_rate": 0.10}
steady = {"fix_rate": 0.15, "break_rate": 0.15, "margin": 0.10}
print(f"disagreement {sum(gain.values()):.0%}")
for name, n, rates in ("overall", 200, gain), ("a slice", 33, steady):
    needed, power = sig.items_needed(**rates), sig.mcnemar_power(n, **rates)
    print(f"{name}: needs {needed}; with {n}, power {power:.0%}")

# %% [markdown]
# The logs that come with the course hold 200 questions, 33 or so of each type. That is a little
# short for the overall gate and very short for the slices, which will pass only if the candidate is
# much better on them. In real work this is the moment to get more items or drop a gate. We will go
# ahead, so that you can see what it costs.

# %%
plan = sig.Plan(
    baseline="flan-t5-small",
    candidate="flan-t5-base",
    estimand="Gain in pass rate on these question types, for new filings.",
    filter="flexible-extract",
    direction="higher",
    cluster="passage",
    smallest_difference=0.10,
    items=200,
    gates=[
        sig.Gate(must="improve"),
        sig.Gate(slice={"type": "revenue"}, must="not_regress", margin=0.10),
        sig.Gate(slice={"type": "year"}, must="not_regress", margin=0.10),
    ],
)
print(plan)

# %% [markdown]
# That text is the plan file. It also spells out the choices that we left at their defaults: the
# method is chosen from the kind of scores, there is one look at the end, and items without a score
# are handled as described below. (A gate on rare, serious failures in a graded score should name
# `method="bounded"`, for the reason that chapter 12 gives.) Commit it before the runs, and your
# version history shows that the bar came first.

# %% [markdown]
# ## After the run: pair and audit
#
# **Pair.** `load_run` reads a harness's log into one score per item. Check at once that its mean is
# the score that the harness reported, here 0.59 and 0.72.

# %%
logs = course.data_path("logs/lm-eval")
lenient = "flexible-extract"
old = sig.load_run(logs / "baseline", name="flan-t5-small", filter=lenient)
new = sig.load_run(logs / "candidate", name="flan-t5-base", filter=lenient)
print(f"means {old.mean:.2f} and {new.mean:.2f}")

# %% [markdown]
# The pairing itself is by id, as in exercise 1.2.

# %%
before = dict(zip(old.ids, old.scores, strict=True))
after = dict(zip(new.ids, new.scores, strict=True))
changes = [after[item] - before[item] for item in before]
print("same ids:", before.keys() == after.keys())
print(f"fixed {changes.count(1)}, broken {changes.count(-1)}")

# %% [markdown]
# **Audit** the marking, for each system separately. With a model as judge, that means the labelled
# sample of chapter 10. A program can be unfair too. Here is what the other filter, which wants the
# bare answer and nothing else, makes of the very same outputs.

# %%
for name, run in ("baseline", old), ("candidate", new):
    strict = sig.load_run(logs / name, filter="strict-match").mean
    gap = run.mean - strict
    print(
        f"{name}: strict {strict:.1%}, lenient {run.mean:.1%}, gap {gap:.1%}"
    )

# %% [markdown]
# The choice of filter moves each score by about 12 points, nearly as much as the choice of model.
# It moves both alike, so the verdict does not hang on the filter. Had one model been wordier than
# the other, the strict filter would have measured that. Two filters can still be wrong together, so
# read a sample of each system's marked answers too.

# %% [markdown]
# ## The decision: test, estimate and hold the line
#
# `compare` picks the method from the data, and judges each gate of the plan.

# %%
result = sig.compare(old, new, plan=plan)
result

# %% jupyter={"source_hidden": true} tags=["hide-input"]
Chart(
    ranges({gate.name: gate.difference for gate in result.gates}),
    rule("must improve", x=0),
    rule("must not regress", x=-0.10),
    x="Difference, in points",
    y="Gate",
    points="x",
    height=2.4,
    alt="Three intervals. The overall and revenue ones clear their "
    "thresholds. The one for year questions straddles its threshold.",
)

# %% [markdown]
# The larger model is better overall, by 13 points, though the interval does not establish the ten
# that we said would matter. (This is a separate run on fewer questions, with sampling off and
# another marker, so the gain differs from earlier chapters'.) The last line of the report lists the
# ids of the broken items, for you to read.
#
# A gate has three possible outcomes: it passes when its interval clears the threshold, fails when
# the interval lies wholly on the wrong side, and is otherwise **undecided**. The year gate is
# undecided, as the sizing told us it probably would be. Since any of three gates could fail by
# luck, failure is judged on an interval widened by Holm's method; we come back to that below.
#
# Now **hold the line**. You will be tempted to widen that margin, or to call the gate unimportant
# after all, or to add items until it passes. Each of those is choosing the test after seeing the
# data. There are two honest ways on. Write a new plan for that gate and run it on fresh items. Or
# ship anyway, and let the record say that you did so with a gate undecided, and why. That is what
# `note` is for.

# %%
why = "Shipped with the year gate undecided; we will watch year answers live."
result = sig.compare(old, new, plan=plan, note=why)
with tempfile.TemporaryDirectory() as folder:
    result.save(folder)
    print(sorted(listdir(folder)))
    record = sig.load_record(folder)
print("decision:", record.decision)
print("departures from the plan:", len(record.departures))

# %% [markdown]
# The record comes as a page, as Markdown for the pull request, and as JSON. It holds the plan,
# fingerprints of the input files, the table, the test, the intervals, any judge audit, your note,
# and every departure from the plan.

# %% [markdown]
# ## When items go missing
#
# Real runs time out and hit rate limits. An item that errored is neither a pass nor a fail. It is a
# third outcome, and a harness may leave it out of the average without comment. That is fair only if
# errors strike at random, and they seldom do: the long, hard items are the ones that time out.
#
# Here are logs from another harness, Inspect, with three rollouts of each item. Two questions
# exceeded a limit on prompt length.

# %%
logs = course.data_path("logs/inspect")
old = sig.load_run(logs / "baseline.eval")
new = sig.load_run(logs / "candidate.eval")
changes = new.scores - old.scores
lost, total = np.isnan(changes).sum(), np.nansum(changes)
print(f"{len(changes)} items, {lost} missing")
print(f"difference on the rest {np.nanmean(changes):+.3f}")

# %% [markdown]
# We cannot know what the missing items would have shown, but we can bound it. At worst every one
# was broken, and at best every one was fixed. That is for items that both runs lost, as here. Where
# only one run lost an item, keep the score that you have, and let the other be a fail or a pass.

# %%
print(f"all broken {(total - lost) / len(changes):+.3f}")
print(f"all fixed  {(total + lost) / len(changes):+.3f}")

# %% [markdown]
# By default `compare` does this for the interval too, and gives a verdict only if it holds in both
# cases. It calls that policy `bounds`. The other two are `drop`, which leaves the items out, and
# `fail`, which scores an error as a failure.

# %%
ends = {}
for policy in "drop", "fail", "bounds":
    outcome = sig.compare(old, new, clusters="passage", missing=policy)
    span = outcome.missing_interval or outcome.difference
    ends[policy] = outcome.difference.estimate, span.low, span.high
    print(f"{policy:<7}{span.low:+.3f} to {span.high:+.3f}  {outcome.verdict}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
names = {
    "drop": "leave them out",
    "fail": "count as failures",
    "bounds": "allow for anything",
}
Chart(
    ranges({name: sig.Interval(*ends[key]) for key, name in names.items()}),
    rule("no difference", x=0),
    x="Difference, in points",
    y="Missing items",
    points="x",
    height=2.4,
    alt="Three intervals for one comparison. The one that allows for any "
    "value of the missing items is widest and starts nearest to zero.",
)

# %% [markdown]
# The verdict survives, but only just: on a set this small, two lost items pull the lower end from a
# gain of 5.7 points to 1.1. The best remedy is to rerun them. Failing that, count an error as a
# failure when a user would have suffered it too, and drop it only when the fault was in your test
# rig. Put that choice in the plan.

# %% [markdown]
# ## Many gates
#
# Chapter 5 said that several tests need a correction. For gates, it depends on how they combine.
#
# Suppose that one result is enough to act on: you will announce a win on *any* of six gates, or
# ship unless one of them proves harm. Luck then gets six chances, and you must correct. That costs
# power.

# %%
for alpha in 0.05, 0.05 / 6:
    power = sig.mcnemar_power(500, fix_rate=0.10, break_rate=0.05, alpha=alpha)
    print(f"alpha {alpha:.4f}: power {power:.0%}")

# %% [markdown]
# For a change that fixes 10% and breaks 5%, on 500 items, it falls from 80% to 57%.
#
# Now suppose that you hold the release unless *every* gate proves that the candidate is no worse.
# Then you need no correction. A candidate that is truly too much worse on some gate has to get past
# that very gate, and the others cannot help it. (This is called an intersection–union test.) You
# pay in a different way: a good candidate now has six chances to be unlucky.

# %%
harmless = {"fix_rate": 0.075, "break_rate": 0.075, "margin": 0.05}
each = sig.mcnemar_power(500, **harmless)
print(f"one gate {each:.0%}, all six {each**6:.0%}")
needed = sig.items_needed(**harmless, power=0.8 ** (1 / 6))
print(f"for 80% on all six: {needed} items a gate")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
gates = range(1, 11)
Chart(
    line(gates, [each**m for m in gates], "all gates show no loss", "blue"),
    line(
        gates,
        [
            sig.mcnemar_power(
                500, fix_rate=0.10, break_rate=0.05, alpha=0.05 / m
            )
            for m in gates
        ],
        "one gain, corrected",
        "orange",
        dashed=True,
    ),
    rule("80% target", y=0.8),
    x="Number of independent gates, 500 items each",
    y="Chance of success",
    percent="y",
    ylim=(0, 1),
    alt="Both chances start near 80% with one gate and fall as gates are "
    "added. The chance that all gates pass falls faster.",
)

# %% [markdown]
# A harmless change clears all six independent gates only about a quarter of the time. That chance
# is the **joint power**. It is the solid line in the figure, and the dashed one is the corrected
# test from above. Keep the gates few, and size each well above 80%.
#
# This is why `compare` passes a gate on its ordinary interval, and fails one only on an interval
# widened by the plan's correction.

# %% [markdown]
# ## Running an eval programme
#
# One comparison is a project. A team that compares every week needs a few standing checks.
#
# **Know what your set can see.** A set of 700 items pins one score to about ±3 points. It does not
# follow that you can act on a 3-point gap.

# %%
half_width = sig.proportion_interval(560, 700).width / 2
print(f"one score near 80%: +/- {100 * half_width:.1f} points")
small_gain = {"fix_rate": 0.09, "break_rate": 0.06}
print(f"9% fixed, 6% broken: power {sig.mcnemar_power(700, **small_gain):.0%}")
print(f"needs {sig.items_needed(**small_gain):,} items")

# %% [markdown]
# Even paired, that change is caught 50% of the time and needs 1,362 items. Smaller gaps take more
# items, or pairing with repeats.
#
# **Correct when you slice.** Past five slices a false alarm is routine, so make the correction
# automatic. `by=` applies Holm's method.

# %%
types = [row["type"] for row in course.read("questions")]
base = course.rollouts("base")
sliced = sig.compare(base, course.rollouts("base-reprompted"), by=types)
for part in sliced.slices:
    print(f"{part.value:<11} {part.difference.estimate:+.3f}  {part.verdict}")

# %% [markdown]
# **Rerun the unchanged baseline every week.** A hosted model, a judge or a tool can change under
# you. A common rule is to raise an alarm when the last four weeks' scores span more than the width
# of the interval that you report. The alternative is this course's usual one: keep a reference
# week's results, and run the paired test against them.


# %%
def spread_alarm(weeks):  # a row for each question, a column for each week
    scores = weeks.mean(axis=0)
    reported = sig.proportion_interval(weeks[:, 0].sum(), len(weeks))
    return scores.max() - scores.min() > reported.width


def paired_alarm(weeks):
    table = sig.paired_table(weeks[:, 0], weeks[:, -1])
    return table.difference < 0 and sig.mcnemar(table).pvalue < 0.05


# %% [markdown]
# Test an alarm before you rely on it. Our four recorded rollouts, in a random order, stand in for
# four weeks. In the last week we simulate a fault, by turning passes into failures at random.


# %%
def four_weeks(drop):
    weeks = base[:, rng.permutation(4)]
    weeks[rng.random(len(weeks)) < drop / base.mean(), -1] = 0
    return weeks


for drop in 0, 0.04:
    months = [four_weeks(drop) for _ in range(1000)]
    spread = np.mean([spread_alarm(weeks) for weeks in months])
    paired = np.mean([paired_alarm(weeks) for weeks in months])
    print(
        f"drop of {drop:.0%}: spread alarm {spread:.0%}, paired {paired:.0%}"
    )

# %% [markdown]
# The spread rule is nearly blind: it misses a 4-point drop nearly nine times in ten. The reported
# interval allows for the choice of items, which reruns share, so it is far wider than a rerun's
# noise. The paired test catches the same drop about three times in four. Keep that one. It raised
# no false alarm here, but four rollouts make too few pairs of weeks to measure that. It may do so
# one week in forty, so allow for about one a year, and confirm an alarm with a second run.

# %% [markdown]
# **Each quarter, check the eval against the world.** Your eval is *offline*; what real users then
# experience, measured in a live experiment, is *online*. For each shipped change, did the online
# result have the same sign as the offline one? An eval that knew nothing could be right half the
# time, and noise will flip some small gains even on a good one. A rule of thumb between the two is
# to alert below 70%. Here we simulate a quarter's ideas, and ship those that gained offline.

# %%
rng = np.random.default_rng(11)  # start afresh for this simulation
true_gain = rng.normal(0, 0.03, size=30)
offline, online = true_gain + rng.normal(0, 0.015, size=(2, 30))
offline, online = offline[offline > 0], online[offline > 0]
kept = np.mean(np.sign(offline) == np.sign(online))
print(f"{len(offline)} shipped, of which {kept:.0%} kept their sign")
print("alert:", kept < 0.70)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
Chart(
    dots(offline[online > 0], online[online > 0], "kept its sign", "blue"),
    dots(offline[online <= 0], online[online <= 0], "reversed", "orange"),
    rule("no change online", y=0),
    x="Offline gain, in points (simulated)",
    y="Online change, in points",
    points="xy",
    alt="The shipped changes, plotted by offline gain and online change. "
    "Those below the zero line reversed their sign.",
)

# %% [markdown]
# So few changes make a noisy check, so treat an alert as a reason to read transcripts and question
# the eval's validity. Silence proves less than it seems to: if most of your ideas help anyway, a
# useless eval passes too.

# %% [markdown]
# ## Your own logs
#
# Type the paths of your own two files between the quotes, and run the cell. Until you do, it shows
# the Inspect logs from above. A path can start from this notebook's folder or be given in full; on
# Windows, write it with forward slashes.

# %%
from pathlib import Path

my_baseline = ""  # such as "~/evals/old.csv"
my_candidate = ""

if not my_baseline and not my_candidate:
    my_baseline = course.data_path("logs/inspect/baseline.eval")
    my_candidate = course.data_path("logs/inspect/candidate.eval")
sig.compare(
    sig.load_run(Path(my_baseline).expanduser()),
    sig.load_run(Path(my_candidate).expanduser()),
)

# %% [markdown]
# For the Inspect logs, the span that allows for missing items is a little narrower than before,
# because this time we have not named the clusters.
#
# A CSV with an id column and a score column will do, and so will the logs of [the common
# harnesses](../docs/harness-logs.md). If a file is ambiguous, the error names the choice that you
# have to make.
#
# The same steps run from a terminal, where the exit code can gate a release:
#
# ```sh
# significance plan --fix-rate 0.10 --break-rate 0.05 --output plan.toml
# significance compare old.csv new.csv --plan plan.toml --record record
# ```
#
# [Decide today](../docs/decide-today.md) takes that into continuous integration.

# %% [markdown]
# ## Where it stops working
#
# **A record shows one comparison.** It cannot show the nineteen that you ran and did not save. Keep
# the records of failed candidates too, so that a reader can count the chances that luck had.
#
# **A plan can be wrong.** If you find a broken marker halfway through, fix it, and say that you
# did. The plan's purpose is to make changes visible, so that a reader can weigh them.
#
# **The record does not decide.** It says what the data support. Whether an uncertain risk on one
# slice is worth a clear gain elsewhere is a judgement, and someone should put their name to it.

# %% [markdown]
# ## Takeaways
#
# - Before the run, write down the systems, the estimand, the smallest difference that matters, the
#   gates, the items for each, and the correction.
# - After it, record the table, the test, the difference with its interval, and the audit of the
#   marker for each system.
# - Count and bound missing items. Undecided is a result, and not a pass.
# - Keep checking the eval itself: against its own reruns, and against what happens after you ship.

# %% [markdown]
# ## Terms
#
# - **Comparison record**: a plan and its results, kept together so that a decision can be checked
#   later.
# - **Estimand**: the quantity that a comparison sets out to estimate, stated in words.
# - **Must improve**: a gate that passes when its interval lies above zero.
# - **Must not regress**: a gate that passes when its interval lies above minus its margin.
# - **Undecided**: the outcome of a gate whose interval holds its threshold.
# - **Joint power**: the chance that a good candidate passes every gate.

# %% [markdown]
# ## Capstone
#
# The [capstone](capstone.ipynb) puts all of this together. You plan the release of a coding agent,
# with six gates, a judge and a budget, and take simulated runs through to a record.

# %% [markdown]
# ## Exercises
#
# Replace each `...` with your answer, run that cell, then run the check beneath it.

# %% [markdown]
# ### 11.1 Bound the missing
#
# Of 200 items, 8 errored in both runs. On the other 192 the candidate fixed 20 and broke 9. What is the
# lowest that the difference over all 200 could be? Give a proportion.

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
lowest_difference = ...

# %%
from significance import course

course.check("11.1")


# %% [markdown]
# <details><summary>Hint</summary>
#
# What is the worst that each missing item could have been?
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# lowest_difference = (20 - 9 - 8) / 200
# ```
#
# If all 8 were broken, the gain shrinks from 5.7 points to 1.5, before any allowance for luck.
#
# </details>

# %% [markdown]
# ### 11.2 Write a gate
#
# Write `gate_status(low, high, margin, lower_is_better)`. The interval is for candidate minus baseline,
# and `margin` is the loss to rule out, or 0 for a gate that must improve. Return `"pass"`, `"fail"` or
# `"undecided"`. An interval that only touches the threshold is undecided.


# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
def gate_status(low, high, margin, lower_is_better):
    return ...


# %%
from significance import course

course.check("11.2")

# %% [markdown]
# <details><summary>Hint</summary>
#
# For a cost, flip the interval so that higher is better. Its two ends change places.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# def gate_status(low, high, margin, lower_is_better):
#     if lower_is_better:
#         low, high = -high, -low
#     if low > -margin:
#         return "pass"
#     return "fail" if high < -margin else "undecided"
# ```
#
# After the flip there is one threshold, minus the margin, and the interval is above it, below it or across it.
#
# </details>

# %% [markdown]
# ### 11.3 The gates keep blocking us
#
# A team has 5 independent gates, each on 300 items, and each must rule out a loss of 5 points. Harmless
# changes flip 12% of items, half each way. The team complains that releases are nearly always blocked,
# and proposes a Bonferroni correction. What is the chance that a harmless change passes all 5 gates,
# to three decimal places or more? Which helps: `"a correction"` or `"more items"`?

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
all_pass = ...
remedy = ...

# %%
from significance import course

course.check("11.3")

# %% [markdown]
# <details><summary>Hint</summary>
#
# Find the power of one gate with `sig.mcnemar_power` and a `margin`.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# one_gate = sig.mcnemar_power(300, fix_rate=0.06, break_rate=0.06, margin=0.05)
# all_pass = one_gate**5
# remedy = "more items"
# ```
#
# One gate passes 64% of the time, and all five only 11%. The releases are undecided, not failed. A correction
# would widen the intervals and block even more of them.
#
# </details>

# %% [markdown]
# ### 11.4 A gate on the recorded runs
#
# Suppose that the plan for the new prompt had one gate: on `comparison` questions, it must not regress by 5
# points. Compare `base-reprompted` with `base` on first rollouts of those questions. What is the lower end of the
# exact interval, to three decimal places or more? Is the gate's outcome `"pass"`, `"fail"` or `"undecided"`?

# %% tags=["answer"]
# NameError? Choose Run > Run All Above Selected Cell, and try again.
gate_low = ...
gate_outcome = ...

# %%
from significance import course

course.check("11.4")

# %% [markdown]
# <details><summary>Hint</summary>
#
# Keep only that type's questions, then see where the interval lies against minus the margin.
#
# </details>
#
# <details><summary>Worked solution</summary>
#
# ```python
# asked = np.array([row["type"] for row in course.read("questions")])
# first = course.first_rollout("base")[asked == "comparison"]
# second = course.first_rollout("base-reprompted")[asked == "comparison"]
# gate_low = sig.difference_interval(sig.paired_table(first, second)).low
# gate_outcome = "undecided"
# ```
#
# The estimate is a loss of 6 points, past the margin, but the interval runs from a loss of 15.9 to a gain of 3.8.
# It holds the threshold. A hundred questions were never going to decide a margin this tight.
#
# </details>

# %% [markdown]
# ## Questions
#
# Pick one answer to each. Every option is then explained.

# %% tags=["remove-input"]
from significance import course

course.quiz(11)
