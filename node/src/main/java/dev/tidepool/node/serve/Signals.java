package dev.tidepool.node.serve;

import java.lang.reflect.Proxy;
import java.util.List;

/**
 * Lets a command end by returning. After a shutdown hook the exit status would be 143, which
 * service managers count as a failure. The JDK's one way to do this is reached by reflection, since
 * the compiler's warning about it cannot be switched off.
 */
final class Signals {
  private Signals() {}

  static void onStop(Runnable action) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    Object handler =
        Proxy.newProxyInstance(
            Signals.class.getClassLoader(),
            new Class<?>[] {handlerType},
            (proxy, method, arguments) -> {
              action.run();
              return null;
            });
    for (String name : List.of("TERM", "INT")) {
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
  }
}
