/** The events that every contender is given, and the state that they must come to. */
package dev.tidepool.benchmarks.factory;
