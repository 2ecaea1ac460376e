import { widgetSuite } from '../support/widgets.js';

widgetSuite('chromium');
