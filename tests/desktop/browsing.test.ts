import { browsingSuite } from '../support/browsing.js';

browsingSuite('chromium');
