@NullMarked
package dev.claudejob.controller.metrics;

import org.jspecify.annotations.NullMarked;
