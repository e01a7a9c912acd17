package dev.tidepool.twins;

/** What workpieces and machines report. A machine's twin reads both. */
public sealed interface FactoryEvent permits WorkpieceEvent, MachineEvent {}
