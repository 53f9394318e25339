layer(report USES app)
embed(report.cpp src/report/page.html src/report/style.css)
