@NullMarked
package dev.claudejob.core.budget;

import org.jspecify.annotations.NullMarked;
