@NullMarked
package dev.claudejob.core.supervise.decide;

import org.jspecify.annotations.NullMarked;
