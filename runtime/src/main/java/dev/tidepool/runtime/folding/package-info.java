/** Folds a twin's events, keeps its checkpoints and rolls it back. No threads, no clocks. */
package dev.tidepool.runtime.folding;
