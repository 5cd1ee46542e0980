@NullMarked
package dev.claudejob.controller.job;

import org.jspecify.annotations.NullMarked;
