package dev.tidepool;

/** Follows a state. Its calls come one at a time; if one throws, that is logged and they go on. */
@FunctionalInterface
public interface Observer<S> {
  void onState(S state);

  /** The twin has no state for now. A late event or a reset event may give it one again. */
  default void onFailure(TwinFailedException failure) {
    System.getLogger(Observer.class.getName()).log(System.Logger.Level.ERROR, failure.getMessage());
  }
}
