/* global CourseView */

new CourseView(document.querySelector(".tp-course"));
