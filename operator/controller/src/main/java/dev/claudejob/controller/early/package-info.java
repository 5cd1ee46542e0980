@NullMarked
package dev.claudejob.controller.early;

import org.jspecify.annotations.NullMarked;
