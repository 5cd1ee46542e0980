@NullMarked
package dev.claudejob.core.supervise.state;

import org.jspecify.annotations.NullMarked;
