"""The weighted mean of groups' means, such as a suite's average over its tasks.

For these groups it is the stratified estimate, on Satterthwaite's degrees of freedom (Cochran
1977, chapter 5). For new groups like them it is a t interval over the groups' means.

The guards are ours. Clusters and new groups never narrow the interval; a small
group borrows the others' spread; and where few items vary, or a group has one, the bounded interval
widens it.
"""

import math
from dataclasses import replace

import numpy as np

from . import checks
from .bounded import bounded_mean
from .checks import Floats, Ints, Range
from .clusters import (
    FEW_CLUSTERS,
    cautious_standard_error,
    few_cluster_warnings,
    item_worth,
    means_by,
    renumbered,
)
from .results import Estimate, clipped, widest
from .t_test import ENOUGH_DIFFER, t_interval


def weighted_mean(
    values: Floats,
    groups: Ints,
    weights: Floats,
    *,
    clusters: Ints | None,
    limits: Range | None,
    confidence_level: float,
) -> Estimate:
    """The weighted mean of the groups' means, and the p-value for a mean of zero.

    ``groups`` holds each item's place in ``weights``, which are above zero, on any scale. Every
    group has an item. ``limits`` is the range of the values. Clusters that are the groups, of
    which there must then be two or more, make a claim about new groups.
    """
    shares = weights / weights.sum()
    codes = None if clusters is None else checks.codes("clusters", clusters)
    if codes is not None and len(np.unique(codes * len(shares) + groups)) > codes.max() + 1:
        raise ValueError(
            "a cluster spans several of the groups that are averaged; clusters must be those "
            "groups, or lie within them"
        )
    new = codes is not None and codes.max() + 1 == len(shares)
    found = _these_groups(values, groups, shares, None, limits, confidence_level, as_floor=new)
    if new:
        found = widest(_new_groups(values, groups, shares, confidence_level), found)
    elif codes is not None and codes.max() + 1 < len(values):
        by_cluster = _these_groups(values, groups, shares, codes, limits, confidence_level)
        found = widest(by_cluster, found)
    return clipped(found, limits)


def _new_groups(values: Floats, groups: Ints, shares: Floats, confidence_level: float) -> Estimate:
    """The jackknife over groups, which with equal weights is the t-test on their means."""
    means = means_by(values, groups)
    mean = float(shares @ means)
    left_out = shares * (means - mean) / (1 - shares)
    error = math.sqrt(left_out @ left_out * (1 - 1 / len(shares)))
    worth = float(1 / (shares @ shares))
    warnings: tuple[str, ...] = ()
    if worth < FEW_CLUSTERS - 0.05:
        warnings = (
            f"As weighted, the groups count as about {worth:.0f}. So few say little about how "
            "groups vary, and the interval for new ones can be too narrow.",
        )
    interval, pvalue = t_interval(mean, error, max(1.0, worth - 1), confidence_level)
    return Estimate(interval, pvalue, "t-test over the groups' means", warnings)


def _these_groups(
    values: Floats,
    groups: Ints,
    shares: Floats,
    codes: Ints | None,
    limits: Range | None,
    confidence_level: float,
    *,
    as_floor: bool = False,
) -> Estimate:
    """Under a claim about new groups this is only a floor, and a lone item needs no bound."""
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    units = np.arange(len(values)) if codes is None else codes
    variances, df, alone = _variances(values, members, units)
    parts = shares**2 * variances
    df_total = float(parts.sum() ** 2 / (parts**2 / df).sum()) if parts.any() else 1.0
    mean = float(shares @ means_by(values, groups))
    interval, pvalue = t_interval(mean, math.sqrt(parts.sum()), df_total, confidence_level)

    unit = "item" if codes is None else "cluster"
    warnings = few_cluster_warnings(codes)
    if alone:
        warnings += (
            f"{alone} of the {len(shares)} groups rest on one {unit}, which shows no spread, so "
            f"the spread of all the {unit}s stands in for it.",
        )
    method = "stratified t-test" if codes is None else "stratified t-test by cluster (CR2)"
    found = Estimate(interval, pvalue, method, warnings)

    # A group of one item has nothing to vary from but the other groups.
    usual = [np.median(values[items] if len(items) > 1 else values) for items in members]
    varying = int((~np.isclose(values, np.array(usual)[groups], rtol=1e-12, atol=0)).sum())
    bound_lone_item = alone and limits and not as_floor
    if varying >= ENOUGH_DIFFER and not bound_lone_item:
        return found
    bounded = _bounded(values, groups, shares, codes, limits, confidence_level)
    if limits is None:
        warnings += (
            f"Only {varying} of {len(values):,} items vary within their group and the range of "
            "the scores is unknown, so the interval can be much too narrow.",
        )
    found = replace(found, widened="unseen extreme items", warnings=warnings)
    return widest(found, bounded)


def _variances(values: Floats, members: list[Ints], units: Ints) -> tuple[Floats, Floats, int]:
    """The variance of each group's mean, its degrees of freedom, and how many had to borrow.

    A small group can look steady by luck, so one imaginary unit with the other groups' spread
    joins it, wherever that widens the interval.
    """
    variances, df, counts = np.zeros((3, len(members)))
    for group, items in enumerate(members):
        codes = renumbered(units[items])
        counts[group] = codes.max() + 1
        if counts[group] > 1:
            error, df[group] = cautious_standard_error(values[items], codes)
            variances[group] = error**2
    alone = counts == 1
    pooled = (counts - 1) @ (counts * variances) / max(1, (counts - 1).sum())
    variances = np.maximum(variances, ((counts - 1) * variances + pooled / counts) / counts)
    if alone.any() and counts.sum() > 1:
        variances[alone] = max(pooled, means_by(values, units).var(ddof=1))
    df[alone] = max(1, counts.sum() - 1)
    return variances, df, int(alone.sum())


def _bounded(
    values: Floats,
    groups: Ints,
    shares: Floats,
    codes: Ints | None,
    limits: Range | None,
    confidence_level: float,
) -> Estimate:
    """The interval for bounded scores, on each item's value scaled by its pull on the mean."""
    largest = float(np.abs(values).max()) or 1.0
    low, high = limits or (-largest, largest)
    pull = shares * len(values) / np.bincount(groups)
    # Each group's usual value is set aside, since how the groups differ is no noise here.
    usual = np.array([np.median(values[groups == group]) for group in range(len(shares))])
    centre = float(shares @ usual)
    scaled = centre + pull[groups] * (values - usual[groups])
    ends = (
        centre + float((pull * (low - usual)).min()),
        centre + float((pull * (high - usual)).max()),
    )
    weight = 1.0 if codes is None else item_worth(scaled, codes)
    return Estimate(*bounded_mean(scaled, *ends, confidence_level, weight=weight))
