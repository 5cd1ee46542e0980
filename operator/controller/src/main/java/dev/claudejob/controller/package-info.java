@NullMarked
package dev.claudejob.controller;

import org.jspecify.annotations.NullMarked;
