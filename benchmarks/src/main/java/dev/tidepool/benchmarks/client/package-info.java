/**
 * Plain blocking clients of a node's API, which leave the cores that they share with it to the
 * node.
 */
@NullMarked
package dev.tidepool.benchmarks.client;

import org.jspecify.annotations.NullMarked;
