@NullMarked
package dev.claudejob.controller.run.observe;

import org.jspecify.annotations.NullMarked;
