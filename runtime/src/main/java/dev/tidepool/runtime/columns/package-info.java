/** Columns that are small, and from which one row can be read without unpacking the others. */
@NullMarked
package dev.tidepool.runtime.columns;

import org.jspecify.annotations.NullMarked;
