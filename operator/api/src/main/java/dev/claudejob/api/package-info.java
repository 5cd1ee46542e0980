@NullMarked
package dev.claudejob.api;

import org.jspecify.annotations.NullMarked;
