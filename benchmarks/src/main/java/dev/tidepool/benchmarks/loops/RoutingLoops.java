package dev.tidepool.benchmarks.loops;

import dev.tidepool.benchmarks.factory.Device;
import dev.tidepool.benchmarks.factory.Factory;
import dev.tidepool.benchmarks.factory.FactoryEvent;
import dev.tidepool.runtime.log.StoredEvent;
import dev.tidepool.runtime.routing.Route;
import dev.tidepool.runtime.routing.Router;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** From a commit to the twins that it wakes, among 10,000. */
@State(Scope.Thread)
public class RoutingLoops {
  private static final int EVENTS = 1_000;
  private static final int TWINS = 10_000;

  private final List<StoredEvent> commit = new Device(0).write(0, new Factory().events(EVENTS));
  private final Router router = new Router(meta -> true, 0);
  private final List<Route> woken = new ArrayList<>();

  @Setup
  public void addRoutes() {
    for (int i = 0; i < TWINS; i++) {
      router.add(
          new Route(
              FactoryEvent.WORKPIECE.withId(Factory.workpiece(i)).branches().get(0).selection()) {
            @Override
            protected void wake() {
              woken.add(this);
            }
          });
    }
  }

  @Benchmark
  @OperationsPerInvocation(EVENTS)
  public void route(Blackhole sink) {
    router.committed(0, commit);
    for (Route route : woken) sink.consume(router.takeFirstUnread(route));
    woken.clear();
  }
}
