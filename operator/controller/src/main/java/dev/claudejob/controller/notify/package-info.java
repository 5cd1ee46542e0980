@NullMarked
package dev.claudejob.controller.notify;

import org.jspecify.annotations.NullMarked;
