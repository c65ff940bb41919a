export { UsageError, WrapsmithError, type Problem } from './syntax/problem.js';
