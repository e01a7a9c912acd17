/** Keeps twins alive: waking and sleeping, questions, commands and observers. */
package dev.tidepool.runtime.twins;
