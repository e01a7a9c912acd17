package dev.tidepool.runtime.aeron;

import io.aeron.driver.CongestionControl;
import io.aeron.driver.CongestionControlSupplier;
import io.aeron.driver.ext.CubicCongestionControlSupplier;
import java.net.InetSocketAddress;

/**
 * Cubic congestion control with a least window. Cubic takes each loss for congestion, so a poor
 * radio link would be left with one datagram at a time.
 */
record FlooredWindow(CongestionControl cubic) implements CongestionControl {
  static final CongestionControlSupplier SUPPLIER =
      (id, channel, stream, session, term, mtu, control, source, clock, driver, counters) ->
          new FlooredWindow(
              new CubicCongestionControlSupplier()
                  .newInstance(
                      id, channel, stream, session, term, mtu, control, source, clock, driver,
                      counters));

  private static final int LEAST_BYTES = 16 * Driver.MTU;

  @Override
  public long onTrackRebuild(
      long nowNanos,
      long consumed,
      long lastReported,
      long highest,
      long rebuiltFrom,
      long rebuiltTo,
      boolean loss) {
    long outcome =
        cubic.onTrackRebuild(
            nowNanos, consumed, lastReported, highest, rebuiltFrom, rebuiltTo, loss);
    return CongestionControl.packOutcome(
        Math.max(LEAST_BYTES, CongestionControl.receiverWindowLength(outcome)),
        CongestionControl.shouldForceStatusMessage(outcome));
  }

  @Override
  public int initialWindowLength() {
    return LEAST_BYTES;
  }

  @Override
  public int maxWindowLength() {
    return cubic.maxWindowLength();
  }

  @Override
  public boolean shouldMeasureRtt(long nowNanos) {
    return false;
  }

  @Override
  public void onRttMeasurementSent(long nowNanos) {}

  @Override
  public void onRttMeasurement(long nowNanos, long rttNanos, InetSocketAddress source) {}

  @Override
  public void close() {
    cubic.close();
  }
}
