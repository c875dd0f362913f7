// Draws the end of a Topcoder case as picture.png. `gridwright init` wrote this file.
//
// The tester saves pictures only from an open window. This program replays the saved output, and
// lets the tester paint into an image, so it needs no display.
// Usage: java -cp tester.jar Picture.java SEED FOLDER_WITH_SEED.out

import com.topcoder.marathon.MarathonVis;
import com.topcoder.marathon.Parameters;
import java.awt.Graphics;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.jar.JarFile;
import javax.imageio.ImageIO;
import javax.swing.JFrame;
import javax.swing.JPanel;

public class Picture {
    static final int WIDTH = 1100, HEIGHT = 800;

    public static void main(String[] args) throws Exception {
        System.setProperty("java.awt.headless", "true");
        JarFile jar = new JarFile(System.getProperty("java.class.path"));
        String name = jar.getManifest().getMainAttributes().getValue("Main-Class");
        MarathonVis tester = (MarathonVis) Class.forName(name).getConstructor().newInstance();
        Parameters parameters = new Parameters();
        parameters.put("loadSolOutput", args[1]);
        parameters.put("delay", "0");
        parameters.put("noReplay", null);
        tester.setParameters(parameters);
        tester.setSeed(Long.parseLong(args[0]));

        // The tester opens no window if it seems to have one.
        Object unsafe = field(Class.forName("sun.misc.Unsafe"), "theUnsafe").get(null);
        Method allocate = unsafe.getClass().getMethod("allocateInstance", Class.class);
        field(MarathonVis.class, "frame").set(tester, allocate.invoke(unsafe, JFrame.class));
        field(MarathonVis.class, "panel").set(tester, new JPanel());
        field(MarathonVis.class, "hints").set(tester,
                new RenderingHints(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON));
        tester.runTest();

        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        Method paint = MarathonVis.class.getDeclaredMethod(
                "paintVis", Graphics.class, int.class, int.class, boolean.class);
        paint.setAccessible(true);
        paint.invoke(tester, image.createGraphics(), WIDTH, HEIGHT, true);
        ImageIO.write(image, "png", new File("picture.png"));
        System.exit(0);
    }

    static Field field(Class<?> owner, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
