@NullMarked
package dev.claudejob.core.schedule;

import org.jspecify.annotations.NullMarked;
