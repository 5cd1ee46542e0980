@NullMarked
package dev.claudejob.core.supervise.plan;

import org.jspecify.annotations.NullMarked;
