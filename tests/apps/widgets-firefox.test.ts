import { widgetSuite } from '../support/widgets.js';

widgetSuite('firefox');
