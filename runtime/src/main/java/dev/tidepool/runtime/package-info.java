/** {@link dev.tidepool.runtime.Tidepool} opens a pond. The packages below it are internal. */
package dev.tidepool.runtime;
