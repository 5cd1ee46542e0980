@NullMarked
package dev.claudejob.core;

import org.jspecify.annotations.NullMarked;
