package dev.tidepool.runtime.twins;

import dev.tidepool.Horizon;
import dev.tidepool.Observer;
import dev.tidepool.runtime.delivery.Alarms;
import dev.tidepool.runtime.folding.Progress;
import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.folding.Timeline;

/** Holds a twin's settled state for an observer, and wakes the twin when more of it has settled. */
final class SettledObservation<S> extends Observation<S> {
  private final Horizon atStart;
  private final Alarms.Alarm alarm;

  /** The horizon must have been read before this call, which reads the log's end. */
  SettledObservation(LiveTwin<S, ?> twin, Horizon atStart, Observer<? super S> observer) {
    super(twin, observer);
    this.atStart = atStart;
    alarm = twin.habitat().alarms().newAlarm(twin.order(), twin::showAgain);
  }

  @Override
  Progress<S> pick(Timeline<S, ?> timeline, Pulse pulse) {
    timeline.settle(atStart);
    Progress<S> settled = timeline.settled(twin.habitat().log().view(), pulse);
    alarm.setFor(timeline.nextToSettle());
    return settled;
  }

  @Override
  protected void release() {
    alarm.remove();
    super.release();
  }
}
