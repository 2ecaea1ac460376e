import { taskSuite } from '../tasks/suite.js';
import { everydayJobs } from './everyday-jobs.js';

taskSuite(everydayJobs);
