/** Where bytes rest: the data folder, SQLite, and memory that can lose power. */
package dev.tidepool.runtime.store;
