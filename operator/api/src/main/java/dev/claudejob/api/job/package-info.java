@NullMarked
package dev.claudejob.api.job;

import org.jspecify.annotations.NullMarked;
