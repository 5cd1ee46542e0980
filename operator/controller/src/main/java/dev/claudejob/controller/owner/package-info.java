@NullMarked
package dev.claudejob.controller.owner;

import org.jspecify.annotations.NullMarked;
