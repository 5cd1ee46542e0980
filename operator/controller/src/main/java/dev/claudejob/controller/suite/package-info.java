@NullMarked
package dev.claudejob.controller.suite;

import org.jspecify.annotations.NullMarked;
