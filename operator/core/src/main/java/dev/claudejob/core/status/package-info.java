@NullMarked
package dev.claudejob.core.status;

import org.jspecify.annotations.NullMarked;
