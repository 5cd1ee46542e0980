@NullMarked
package dev.claudejob.core.supervise;

import org.jspecify.annotations.NullMarked;
