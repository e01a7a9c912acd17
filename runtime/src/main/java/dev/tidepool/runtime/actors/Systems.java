package dev.tidepool.runtime.actors;

import akka.actor.ActorSystem;
import akka.actor.DynamicAccess;
import akka.actor.Scheduler;
import akka.dispatch.DispatcherConfigurator;
import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.ExecutionContexts;
import akka.dispatch.Mailboxes;
import akka.event.EventStream;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import scala.Option;
import scala.concurrent.ExecutionContext;

/** Sets Akka up to run on a pond's own threads. */
final class Systems {
  private static final String QUIET_AND_CONTAINED =
      """
      akka {
        loglevel = WARNING
        log-dead-letters = off
        daemonic = on
        jvm-exit-on-fatal-error = off
        jvm-shutdown-hooks = off
        coordinated-shutdown.run-by-actor-system-terminate = off
        scheduler.tick-duration = 50ms
        actor.internal-dispatcher = akka.actor.default-dispatcher
      }
      """;

  private Systems() {}

  /** It reads no application.conf, which belongs to the user's own system and may open ports. */
  static ActorSystem start(String name, Executor pool) {
    ClassLoader loader = Systems.class.getClassLoader();
    Config config =
        ConfigFactory.parseString(QUIET_AND_CONTAINED)
            .withFallback(ConfigFactory.parseResources(loader, "reference.conf"))
            .withFallback(ConfigFactory.systemProperties())
            .resolve();
    return ActorSystem.create(name, config, loader, ExecutionContexts.fromExecutor(pool));
  }

  /** Akka's "default-executor" runs on whatever execution context its prerequisites name. */
  static void addDispatcher(ActorSystem system, String id, Executor pool) {
    Config config =
        ConfigFactory.parseMap(
                Map.of("id", id, "type", "Dispatcher", "executor", "default-executor"))
            .withFallback(system.dispatchers().defaultDispatcherConfig());
    DispatcherPrerequisites shared = system.dispatchers().prerequisites();
    var prerequisites =
        new Prerequisites(
            shared.threadFactory(),
            shared.eventStream(),
            shared.scheduler(),
            shared.dynamicAccess(),
            shared.settings(),
            shared.mailboxes(),
            Option.apply(ExecutionContexts.fromExecutor(pool)));
    system
        .dispatchers()
        .registerConfigurator(id, new DispatcherConfigurator(config, prerequisites));
  }

  private record Prerequisites(
      ThreadFactory threadFactory,
      EventStream eventStream,
      Scheduler scheduler,
      DynamicAccess dynamicAccess,
      ActorSystem.Settings settings,
      Mailboxes mailboxes,
      Option<ExecutionContext> defaultExecutionContext)
      implements DispatcherPrerequisites {}
}
