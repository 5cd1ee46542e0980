@NullMarked
package dev.claudejob.core.stream;

import org.jspecify.annotations.NullMarked;
