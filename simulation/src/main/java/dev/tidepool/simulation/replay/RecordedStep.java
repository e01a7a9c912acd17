package dev.tidepool.simulation.replay;

import java.time.Instant;

/** One row of a log: at this time, a device did an activity for a case. */
public record RecordedStep(String caseId, String activity, String device, Instant time) {}
