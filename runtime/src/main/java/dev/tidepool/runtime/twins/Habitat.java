package dev.tidepool.runtime.twins;

import dev.tidepool.runtime.delivery.Alarms;
import dev.tidepool.runtime.delivery.Feeds;
import dev.tidepool.runtime.horizon.Settled;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.routing.Router;

/** What the twins of one pond live on. */
public record Habitat(
    Host host,
    Settings settings,
    EventLog log,
    LogWriter writer,
    Router router,
    Feeds feeds,
    Watchdog watchdog,
    Idlers idlers,
    Settled settled,
    Alarms alarms,
    Problems problems) {}
