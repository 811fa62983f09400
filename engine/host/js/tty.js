'use strict';
// Loggers ask this before they use colours. Output is never a terminal, so that it is the same on every run.

exports.isatty = () => false;
