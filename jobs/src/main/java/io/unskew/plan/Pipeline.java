package io.unskew.plan;

import io.unskew.stage.Step;
import java.util.List;

/** A dataset and the steps that a mapper would run on it. */
public record Pipeline(Dataset data, List<Step> steps) {}
