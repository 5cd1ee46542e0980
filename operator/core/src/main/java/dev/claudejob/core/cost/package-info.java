@NullMarked
package dev.claudejob.core.cost;

import org.jspecify.annotations.NullMarked;
