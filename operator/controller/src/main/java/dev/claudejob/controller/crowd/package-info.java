@NullMarked
package dev.claudejob.controller.crowd;

import org.jspecify.annotations.NullMarked;
