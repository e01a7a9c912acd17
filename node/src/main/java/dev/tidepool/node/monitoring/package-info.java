/** What monitoring systems ask of a node: {@code /health} and {@code /metrics}. */
package dev.tidepool.node.monitoring;
